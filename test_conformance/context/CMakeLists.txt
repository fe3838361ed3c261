clconform_add_area(context)
