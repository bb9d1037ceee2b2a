title: Linear regression, one parameter at a time
