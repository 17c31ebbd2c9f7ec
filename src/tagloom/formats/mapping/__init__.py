"""Where a record's text and labels are, and how documents are built from them."""
