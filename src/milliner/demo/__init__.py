"""An invented company to try Milliner on."""
