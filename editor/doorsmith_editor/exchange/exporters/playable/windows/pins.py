"""The parts of the Windows player, by version and hash. All wheels but Qt's follow packaging/constraints.txt."""

from doorsmith_editor.exchange.exporters.downloads import CondaPackage, Wheel

PYTHON_VERSION = (3, 11)
"""Later ones do not run under Wine 8, where the player is tested."""

PYTHON_PACKAGES = (
    CondaPackage(
        "python", "3.11.16=hb12b558_0_cpython", "2d6b42b3749d92a07ebb74fb02e1c4a3b8082cc2dede986351f8fd07a803de56"
    ),
    CondaPackage("bzip2", "1.0.8=h0ad9c76_10", "04767466ee9227c9c57ab2c6503e0149177d34111c7418d2f420297acb1eb229"),
    CondaPackage("libexpat", "2.8.1=hac47afa_1", "1a54d874addda73b6f7164d5f3905821277a1831bcc05edd74b3085391688571"),
    CondaPackage("libffi", "3.7.0=h3d046cb_1", "613e8077c5cca5df7fe84ade7d5050301bee3c6c4c450ffe61d34a349ab4f11c"),
    CondaPackage("liblzma", "5.8.3=hfd05255_1", "d36c4a1e1f80fd08e18a407e03622ff2f34dfdd022da6488ad19603dea19e6d5"),
    CondaPackage("libsqlite", "3.53.4=hf5d6505_1", "0a45d7c0f20146fff787a106f8fa187872e309c70975ff8f0936e188914c26ad"),
    CondaPackage("libzlib", "1.3.2=hfd05255_3", "0629c2cc0404d3bb29d6baa7b4ba62da80797015e86de050db81ea5a07050527"),
    CondaPackage("openssl", "3.6.4=hf411b9b_0", "9dddb559ba49744d5d94092d8d13cb0567f5c3b3f439f3acf28433d1f4256acc"),
    CondaPackage("ucrt", "10.0.26100.0=h57928b3_0", "3005729dce6f3d3f5ec91dfc49fc75a0095f9cd23bab49efb899657297ac91a5"),
    CondaPackage(
        "vc14_runtime", "14.51.36247=habf1de7_41", "4e4cb599cdc41bf2109d1464c127b5bcbddf548ce3e322e612afb691338b48f8"
    ),
)

WHEELS = (
    Wheel("annotated_types", "0.8.0", "f072f4d804ea359e4eaf198b1af7a8b0943881a87f31bb764f8bf219bb9419e0"),
    Wheel("cffi", "2.1.1", "42f6930c31dc7f50732c9ae793c2786c7b6b044195967bbdde40bb9be81c4cc0"),
    Wheel("distlib", "0.4.5", "5ecb9de421959c555a9c322614685c4584c5875030047663ae54042ffca80a61"),
    Wheel("miniaudio", "1.73", "d5d0caf89aa7088d0af47fa9ce0a0368f9b635beee918f6422421cea42a33687"),
    Wheel("numpy", "2.4.6", "1e254a00cdf42b1e4d5b3d68d33af63268d41340d8885df2ab6470f2e1500147"),
    Wheel("platformdirs", "4.16.0", "b1e850499b77dd0c1d949a34c72f54efa964c59e66eb94bcc9ea05ceeb33dc18"),
    Wheel("pydantic", "2.14.4", "653a2ad9f6d8858529c77c72717d0ea991d6c6837fe683246b2f4b2bbfc3fadc"),
    Wheel("pydantic_core", "2.50.5", "d4ebf349b1b60049e80df5d9ea6725b1b7e434a7d006474b0f664fa72a6b3c75"),
    Wheel("pysdl2", "0.9.17", "fe923dbf5c7b27bbc1eb2bf58abfa793f8f13fd7ae8b27b1bc2de49920bcbd41"),
    Wheel("pysdl2_dll", "2.32.10", "65eba83d68c33b22aa5eca6c9a8521cff5044435ecd5b49521068df82674de6a"),
    # Not 6.12, which crashes under Wine as it opens a window. Players on Linux may well run a Windows game.
    Wheel("pyside6_essentials", "6.11.3", "ea61687d2c27f8cc7a851c259481be1001dbffa3bebacea4491d9905e7a5d0cf"),
    Wheel("shiboken6", "6.11.3", "1d38919492d08417b7579ad077bc81110d05183d21eb21d66316bc556140a8a3"),
    Wheel("typing_extensions", "4.16.0", "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8"),
    Wheel("typing_inspection", "0.4.5", "bc210535442b39e1bf2805e0c7a17dfd6a4ace760c84c7f7d16245d23a6b1c39"),
)
