"""The study of search: soft cosine on the job that it was made for."""
