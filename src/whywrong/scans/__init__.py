"""Photos and PDFs -> pages -> a frozen transcript. Pillow, PDFium and PyTorch are imported on need."""

from whywrong.scans.settings import ScanSettings, needs_consent, parse_name_area
from whywrong.scans.sources import is_scan

__all__ = ["ScanSettings", "is_scan", "needs_consent", "parse_name_area"]
