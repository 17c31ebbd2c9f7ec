"""An answer in words: for the terminal, as a workbook, and as a page to mail."""
