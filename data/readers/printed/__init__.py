"""Pages whose words have positions: PDF, and the ALTO and hOCR files of scans."""
