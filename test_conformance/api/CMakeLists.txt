clconform_add_area(api)
