"""An analyst for business data whose every figure comes from stored evidence."""
