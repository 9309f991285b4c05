name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    # Each binary is built on its own platform, since it writes its completions and man pages.
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux_amd64 }
          - { runner: ubuntu-24.04-arm, platform: linux_arm64 }
          - { runner: macos-15-intel, platform: darwin_amd64 }
          - { runner: macos-15, platform: darwin_arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      - run: cargo build --release --locked
      - name: Pack
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          name="tflab_${GITHUB_REF_NAME#v}_$PLATFORM"
          mkdir -p "$name/completions"
          cp target/release/tflab README.md README.ja.md CHANGELOG.md LICENSE "$name"
          "$name/tflab" completions bash > "$name/completions/tflab.bash"
          "$name/tflab" completions zsh > "$name/completions/_tflab"
          "$name/tflab" completions fish > "$name/completions/tflab.fish"
          "$name/tflab" man --dir "$name/man"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: tflab_*.tar.gz
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tflab_*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes tflab_*.tar.gz SHA256SUMS
