"""Whatever chooses the next action: a brief goes in, an action comes out."""
