"""Photos and PDFs -> pages -> a frozen transcript. Pillow, PDFium and PyTorch are imported on need."""

from whywrong.scans.attached import with_transcripts
from whywrong.scans.intake import Intake, gather_scripts
from whywrong.scans.numbering import responses_of
from whywrong.scans.saving import is_saved, read_saved, scripts_to_yaml, transcript_from_json, transcript_to_json
from whywrong.scans.settings import ScanSettings, needs_consent, parse_name_area
from whywrong.scans.sources import is_scan
from whywrong.scans.transcribing import Transcriber, page_image, transcribe

__all__ = [
    "Intake",
    "ScanSettings",
    "Transcriber",
    "gather_scripts",
    "is_saved",
    "is_scan",
    "needs_consent",
    "page_image",
    "parse_name_area",
    "read_saved",
    "responses_of",
    "scripts_to_yaml",
    "transcribe",
    "transcript_from_json",
    "transcript_to_json",
    "with_transcripts",
]
