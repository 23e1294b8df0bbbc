"""Results side by side: ranked, compared in pairs and plotted, as a page, JSON and CSV."""
