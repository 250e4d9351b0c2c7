"""Finding the unit that answers a query. One tokenizer and one ranker for every store; standard library only."""
