"""Closed forms and fits: arrays in, frozen dataclasses out."""
