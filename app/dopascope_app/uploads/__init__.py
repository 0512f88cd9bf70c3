"""A visitor's own recording. It lives in their browser, and only briefly in a worker's memory."""
