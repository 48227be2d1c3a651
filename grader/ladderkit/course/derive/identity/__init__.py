"""Works out which entries of downloads and which rows of rosters are one person."""
