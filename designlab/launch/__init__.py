"""Opening the workbook: a working copy, and a server on loopback with a token."""
