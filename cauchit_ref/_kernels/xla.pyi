HANDLER: object
