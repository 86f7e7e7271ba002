"""The pAFQA method: networks, attribution, maps, minutiae and model files."""
