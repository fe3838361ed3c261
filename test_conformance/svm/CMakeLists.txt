clconform_add_area(svm)
