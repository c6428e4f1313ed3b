"""What a text cites: works, article numbers and quotations. `citations` judges them."""
