"""What leaves the program: PDF reports, overlays and exports."""
