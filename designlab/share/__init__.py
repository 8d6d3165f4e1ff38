"""What leaves the workbook: the kit for playtesters, the full report, and the panel that makes both."""
