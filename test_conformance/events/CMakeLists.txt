clconform_add_area(events)
