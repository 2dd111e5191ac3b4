#!/bin/sh
# Stands for a browser: it notes the address that it was given.
printf %s "$1" >"$OPENED"
