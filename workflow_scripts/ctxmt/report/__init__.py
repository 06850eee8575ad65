"""Tables, figures and the report page, from the files of a results folder."""
