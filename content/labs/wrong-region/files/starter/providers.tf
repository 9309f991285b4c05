# The default configuration connects to Tokyo, the main region.
provider "random" {}

# This one connects to Osaka, the recovery region.
# Its name dates from the time when production was there.
provider "random" {
  alias = "prod"
}
