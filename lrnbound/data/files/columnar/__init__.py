"""Parquet and Arrow, through pyarrow."""
