"""The pages for adding and looking after corpora."""
