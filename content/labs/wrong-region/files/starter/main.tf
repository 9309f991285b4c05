# The primary database. Its place is Tokyo.
resource "random_pet" "db" {
  length = 3
}

# The standby database. Its place is Osaka.
resource "random_pet" "db_replica" {
  length = 3
}

# The nightly backups. Their place is Osaka.
resource "random_pet" "backup" {
  provider = random.prod
  length   = 3
}
