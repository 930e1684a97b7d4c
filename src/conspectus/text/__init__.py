"""From text to integer arrays: cleaning, words, languages, phrases and weights."""
