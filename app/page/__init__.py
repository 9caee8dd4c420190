"""The page behind `cubebot ui`. Python holds every fact and rule; the browser shows them and sends back clicks."""
