#!/bin/sh
set -e
git push production main
