# Made for the last drill and no longer used. Its place is Osaka.
resource "random_pet" "drill" {
  provider = random.prod
  length   = 3
}
