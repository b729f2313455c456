#!/bin/sh
# Adds one.
add() {
  echo "$1"
}

function total {
  wc -l
}
