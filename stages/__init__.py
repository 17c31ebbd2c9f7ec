"""The pipeline's stages. Each is a `main` that takes the project's layout and its arguments."""
