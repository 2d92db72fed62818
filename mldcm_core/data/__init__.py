"""The validated class: answers, skill tags and roster."""
