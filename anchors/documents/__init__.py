"""Documents to sections: each format becomes blocks, which are then split by the document's own numbering."""
