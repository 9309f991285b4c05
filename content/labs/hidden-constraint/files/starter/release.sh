#!/bin/sh
# Does what the bucket module's authors would: tags v2.0.0 and moves main to it.
set -e
export GIT_DIR="$(dirname "$0")/remote/bucket.git"
git update-ref refs/tags/v2.0.0 next
git update-ref refs/heads/main next
echo "Released bucket v2.0.0."
