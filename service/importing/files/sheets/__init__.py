"""Reads any sheet by one mapping: `proposal` suggests it, `matches` obeys it, `doubts` tests it."""
