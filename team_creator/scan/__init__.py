"""List the files of a repository and classify them."""
