clconform_add_area(basic)
