clconform_add_area(buffers)
