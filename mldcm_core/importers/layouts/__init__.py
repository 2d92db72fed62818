"""One module a layout. Each turns a table into an Extract, or returns None if it is another's."""
