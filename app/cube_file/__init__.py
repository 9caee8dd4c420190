"""A file of cubes, as a list or as a spreadsheet's table, answered as a stream in the same order."""
