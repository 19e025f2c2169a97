"""Users' files as datasets. Imported only when one is read, since its libraries are large."""
