"""PDF pages to blocks: extract (in a process of its own), drop the margins, order, join lines."""
