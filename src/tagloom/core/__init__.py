"""What any program needs: errors, files, translation and versioned storage."""
