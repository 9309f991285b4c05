resource "random_pet" "worker" {}
