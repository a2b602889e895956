"""What is to be written: plain text, Markdown and Word files, and where lines may break."""
