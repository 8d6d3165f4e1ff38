"""Reading and writing what designers keep: spreadsheets, card lists and rules files."""
